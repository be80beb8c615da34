// The format's context for each return number (across) of each number of returns (down), as hexadecimal digits.

export const POINTWISE_CONTEXTS = [
  'fedcba98',
  'e0136aa9',
  'd1247bba',
  'c3458ccb',
  'b6789ddc',
  'aabcdeed',
  '9abcdefe',
  '89abcdef',
].join('');

export const LAYERED_CONTEXTS = [
  '0123453445555555',
  '1013333333333333',
  '2124444444433333',
  '3345444444444444',
  '4344544444444444',
  '5344454444444444',
  '3344445444444444',
  '4344444544444444',
  '4344444454444444',
  '5344444445444444',
  '5344444444544444',
  '5334444444455444',
  '5334444444455544',
  '5334444444445554',
  '5334444444444555',
  '5334444444444455',
].join('');
