// Numbers the objects that stay, in a table with an entry for the background and for each object.
// Only the device knows how many there are, so a fixed number of work-groups share them.
// Follows scan.cl.

#define STAYS 0x80000000U

// The entries from .x up to .y are this group's.
INLINE uint2 entries_of_group(uint objects) {
  const uint share = objects / get_num_groups(0) + 1;
  return (uint2)(min(BLOCK * share, objects + 1), min((BLOCK + 1) * share, objects + 1));
}

KERNEL clear_entries(global uint* restrict table, global const uint* restrict objects_before, int frames) {
  const uint2 own = entries_of_group(objects_before[frames]);
  for (uint i = own.x + ITEM; i < own.y; i += GROUP) table[i] = 0;
}

#define IS_KEPT(i) ((i) > 0 && table[i] >= least && table[i] <= greatest)

KERNEL count_kept(global const uint* restrict table, global const uint* restrict objects_before,
                  int frames, long least, long greatest, global uint* restrict totals) {
  local uint scratch[GROUP];
  const uint2 own = entries_of_group(objects_before[frames]);
  uint found = 0;
  for (uint i = own.x + ITEM; i < own.y; i += GROUP) found += IS_KEPT(i);
  found += sum_before(found, scratch);
  if (ITEM == GROUP - 1) totals[BLOCK] = found;
}

// An entry becomes the number of objects that stay, up to and with its own, and STAYS if that does.
KERNEL number_kept(global uint* restrict table, global const uint* restrict objects_before,
                   int frames, long least, long greatest, global const uint* restrict totals) {
  local uint scratch[GROUP];
  local uint in_earlier_groups[GROUP];
  const uint2 own = entries_of_group(objects_before[frames]);
  const uint share = (own.y - own.x) / GROUP + 1;
  const uint begin = min(own.x + ITEM * share, own.y);
  const uint end = min(begin + share, own.y);
  uint found = 0;
  FOR_ITEMS(group, (int)BLOCK) found += totals[group];
  sum_before(found, in_earlier_groups);
  found = 0;
  for (uint i = begin; i < end; ++i) found += IS_KEPT(i);
  uint number = in_earlier_groups[GROUP - 1] + sum_before(found, scratch);
  for (uint i = begin; i < end; ++i) {
    const bool stays = IS_KEPT(i);
    number += stays;
    table[i] = number | (stays ? STAYS : 0);
  }
}
