const mostSymbols = 286;
const longestCode = 15;

/** The used symbols, rarest first, each as `count << 9 | symbol`. */
const leaves = memory.data(mostSymbols * 8, 8);
/** For the leaves and then the inner nodes. Once a node has been merged, its weight is replaced by its parent's index. */
const nodes = memory.data(2 * mostSymbols * 4, 4);

/**
 * Replaces each of `symbols` 32-bit counts in `table` by `code << 4 | length`, in deflate's canonical Huffman code and
 * with its bits in the order of writing. At least two counts must be above 0.
 */
export function makeCodes(table: usize, symbols: i32): void {
  const used = sortLeaves(table, symbols);
  // Flatter counts give a shallower tree.
  for (let flatten = 0; findDepths(used, flatten) > longestCode;) flatten++;
  for (let leaf = 0; leaf < used; leaf++) {
    store<u32>(table + (load<u32>(leaves + leaf * 8) & 511) * 4, nodeAt(leaf));
  }
  for (let length = 1, code = 0; length <= longestCode; length++, code <<= 1) {
    for (let entry = table; entry < table + symbols * 4; entry += 4) {
      if (load<i32>(entry) === length) store<i32>(entry, (reversed(code++, length) << 4) | length);
    }
  }
}

export function reversed(code: i32, length: i32): i32 {
  let result = 0;
  for (let bit = 0; bit < length; bit++) result = (result << 1) | ((code >> bit) & 1);
  return result;
}

function sortLeaves(table: usize, symbols: i32): i32 {
  let used = 0;
  for (let symbol = 0; symbol < symbols; symbol++) {
    const count = u64(load<u32>(table + symbol * 4));
    if (count === 0) continue;
    const leaf = (count << 9) | symbol;
    let at = leaves + 8 * used++;
    for (; at > leaves && load<u64>(at - 8) > leaf; at -= 8) store<u64>(at, load<u64>(at - 8));
    store<u64>(at, leaf);
  }
  return used;
}

/** Leaves each leaf's depth in `nodes`, and gives the greatest. */
function findDepths(used: i32, flatten: i32): i32 {
  for (let leaf = 0; leaf < used; leaf++) setNode(leaf, max(1, i32(load<u64>(leaves + leaf * 8) >> (9 + flatten))));
  const root = 2 * used - 2;
  // Inner nodes are made in order of weight, so the lightest node is always at the head of one of two queues.
  for (let parent = used, leaf = 0, inner = used; parent <= root; parent++) {
    let weight = 0;
    for (let child = 0; child < 2; child++) {
      const lightest = leaf < used && (inner === parent || nodeAt(leaf) <= nodeAt(inner)) ? leaf++ : inner++;
      weight += nodeAt(lightest);
      setNode(lightest, parent);
    }
    setNode(parent, weight);
  }
  setNode(root, 0);
  for (let node = root - 1; node >= 0; node--) setNode(node, nodeAt(nodeAt(node)) + 1);
  return nodeAt(0);
}

function nodeAt(index: i32): i32 {
  return load<i32>(nodes + index * 4);
}

function setNode(index: i32, value: i32): void {
  store<i32>(nodes + index * 4, value);
}
