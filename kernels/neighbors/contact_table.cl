// A hash table of the pairs of ranks that share faces. The word after its last slot is not 0 if
// the table was too small.

typedef struct {
  uint greater;       // 0 in a free slot
  uint lesser_plus_1;
  uint faces[3][2];   // across x, y and z; the low word first
} contact;

DEFINE_WIDE_ADD(add_faces, global, 2)

INLINE ulong faces_across(global const contact* slot, int axis) {
  return upsample(slot->faces[axis][1], slot->faces[axis][0]);
}
