// Masks of 32 pixels to a word. Each row starts a word, and size.w is the number of words in a row.

#define FOR_WORDS(word, count)                                         \
  FOR_ITEMS(item, WORD_BLOCK)                                          \
  for (uint word = BLOCK * WORD_BLOCK + item, once = 1; once && word < (count); once = 0)

// The bits of a word that are pixels of the row.
INLINE uint pixels_in(int column, int width) {
  const int length = column < 0 ? 0 : min(32, width - 32 * column);
  return length <= 0 ? 0 : LOW_BITS(length);
}
