/** The attribute that holds how many cameras see each point. */
export const VIEWS = 'views';
