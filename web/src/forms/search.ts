// Finding things by any of their words, whatever the case or the ending.

const wordsOf = (text: string): string[] =>
  text
    .toLowerCase()
    .replace(/['’]s\b/g, "")
    .match(/[\p{L}\p{N}]+/gu) ?? [];

const stemOf = (word: string): string => word.replace(/(?<=...)(ies|ing|es|ed|s|e|y)$/, "");

/** The items that have the most of the query's words, best first. `texts` gives the most telling text first. */
export function search<T>(items: T[], query: string, texts: (item: T) => string[]): T[] {
  const stems = wordsOf(query).map(stemOf);
  if (stems.length === 0) return items;
  const scored = items.map((item) => {
    const words = texts(item).map(wordsOf);
    const places = stems
      .map((stem) => words.findIndex((text) => text.some((word) => word.startsWith(stem))))
      .filter((place) => place >= 0);
    return { item, hits: places.length, distance: places.reduce((sum, place) => sum + place, 0) };
  });
  const most = Math.max(1, ...scored.map(({ hits }) => hits));
  return scored
    .filter(({ hits }) => hits === most)
    .sort((one, other) => one.distance - other.distance)
    .map(({ item }) => item);
}
