// What the page asks of munus, and what it replies. `src/workbench` is the other side.

/** A file that a scenario extends, or its roster. */
export interface NamedFile {
  name: string;
  base64: string;
}

export interface Scenario {
  name: string;
  text: string;
  files: NamedFile[];
}

/** A mistake or a warning. `from` and `to` count UTF-16 units of the scenario's own text; `where` names any other place. */
export interface Problem {
  cause: string;
  help: string | null;
  span: { from: number; to: number } | null;
  where: string | null;
}

export type Reply<T> = { ok: T } | { problems: Problem[] };

/** Each request by its `do`, with its arguments and what it gives. */
export interface Requests {
  catalogue: { takes: object; gives: Catalogue };
  open: { takes: { files: NamedFile[] }; gives: Opened };
  describe: { takes: { scenario: Scenario }; gives: Description };
  house_rules: { takes: { scenario: Scenario }; gives: HouseRules };
  edit: { takes: { scenario: Scenario; edits: Edit[] }; gives: { text: string } };
  answer: { takes: { scenario: Scenario; question: Question; rough: boolean }; gives: Answer };
}

// What there is to start from.

export interface Catalogue {
  /** One for each kind of scenario. Those with a `question` stand on the first screen, and the first of all opens the page. */
  starters: { kind: string; title: string; question: string | null; name: string; text: string }[];
}

/** Dropped files are a scenario with the files that it needs, or else only files for the scenario in hand. */
export interface Opened {
  scenario: Scenario | null;
  /** Without a scenario: what adds the files to the one in hand, such as naming the roster. */
  edits: Edit[];
  /** Without a scenario: the kinds that those edits are for, or none for any. */
  kinds: string[];
}

// What the forms show.

/** The keys that lead to a setting, such as `["mercy", "threshold"]`. */
export type Path = string[];

/** A value as a form holds it: a number, a flag, a name or a formula as its bare text, or a list of those. */
export type Value = string | string[];

export interface Choice {
  value: string;
  label: string;
}

export interface Field {
  path: Path;
  /** The path as the program spells it. */
  key: string;
  /** A few words for it, and a sentence. */
  label: string;
  meaning: string;
  input: "number" | "flag" | "choice" | "choices" | "formula";
  choices: Choice[];
  /** What holds now, and what holds once the setting is removed. */
  value: Value;
  usual: Value | null;
  /** Whether the scenario's own text sets it. */
  is_set: boolean;
}

export interface Rule extends Field {
  /** A heading for the rules that belong together. */
  group: string;
  /** Whose the printed value is: the game's, or ours where the game is silent, for `reason`. */
  authority: "text" | "ruling";
  reason: string | null;
  /** Whether to offer it before any search. */
  featured: boolean;
  /** A range worth trying, as `--vary` takes it, such as `4..10`. */
  range: string | null;
}

export interface Cast {
  path: Path;
  /** Such as `fighter` and `fighters`. */
  word: string;
  plural: string;
  fewest: number;
  most: number;
  /** A stand-in is played though the text does not name him. An edit of the cast first writes them all down. */
  members: { name: string; is_stand_in: boolean; is_removable: boolean; fields: Field[] }[];
}

export interface Word {
  word: string;
  meaning: string;
}

export interface Moment {
  /** The table that an effect at this moment goes under, such as `["duel", "effects"]`, and its `at`. */
  table: Path;
  at: string;
  label: string;
  /** What its "if" may read, and examples of what its "then" may do. */
  facts: Word[];
  statements: Word[];
}

export interface Description {
  kind: string;
  title: string;
  rules: Rule[];
  casts: Cast[];
  moments: Moment[];
  /** Whether a roster may be dropped in, and the one that is named. */
  roster: { path: Path; name: string | null } | null;
  /** The most telling first. */
  metrics: { key: string; label: string; is_share: boolean }[];
  /** Those whom `strategy` can play for. */
  players: string[];
  /** What the crowd's mercy asks about a man, under this scenario's rules or else the printed ones. */
  plea: { fact: string; label: string; choices: Choice[] }[];
  has_variants: boolean;
  warnings: Problem[];
}

/** These are read from the text alone, so that a rule with a mistake can still be mended or switched off. */
export interface HouseRules {
  rules: HouseRule[];
  /** The cookbook's rules that suit this kind of scenario. */
  recipes: { name: string; about: string; text: string }[];
}

export interface HouseRule {
  /** Names it in an edit. */
  id: string;
  title: string;
  is_on: boolean;
  /** Its settings, to alter. For an effect these are its `at`, `when` and `then`. */
  settings: { path: Path; key: string; label: string; value: Value }[];
}

export type Edit =
  | { op: "set"; path: Path; value: Value }
  | { op: "remove"; path: Path }
  /** An empty table, such as a new fighter's. */
  | { op: "add_table"; path: Path }
  | { op: "rename"; path: Path; to: string }
  /** A recipe, or what an answer offers to paste. With a title it becomes one house rule, with one switch. */
  | { op: "paste"; text: string; title: string | null }
  | { op: "add_effect"; table: Path; title: string; at: string; when: string; then: string[] }
  /** From `open`: names a dropped file. A roster has `members`, who take the place of the cast; rules have none. */
  | { op: "attach"; name: string; members: string[] | null }
  | { op: "switch"; id: string; is_on: boolean }
  | { op: "remove_rule"; id: string };

// Questions and answers.

export type Question =
  /** The scenario's house rules beside the printed ones; without any, the same as `run`. */
  | { ask: "compare" }
  | { ask: "run" }
  /** `values` and `target` are spelt as the program takes them: `4..10`, and `20%`. */
  | { ask: "sweep"; key: string; values: string; metric: string | null }
  | { ask: "tune"; metric: string; target: string; key: string | null; values: string | null }
  | { ask: "strategy"; player: string | null }
  | { ask: "replay"; trial: number; brief: boolean }
  | { ask: "mercy"; facts: Record<string, string> }
  | { ask: "odds"; formula: string };

/** A sentence in pieces, so that its intervals can stand back from its words. */
export type Sentence = ({ words: string } | { range: string })[];

export interface Table {
  title: string;
  columns: { heading: string; holds: "words" | "figures" | "keys" }[];
  rows: string[][];
  /** Whether it stands with the findings, and not under a fold. */
  leads: boolean;
}

export interface Answer {
  title: string;
  findings: Sentence[];
  /** SVG, drawn for a desk and for a phone. */
  charts: { title: string; wide: string; narrow: string }[];
  tables: Table[];
  /** The house rules in words, with how often each happened. `key` is a setting's, or that of the table above it. */
  read_back: { key: string; words: string }[];
  /** One trial, told line by line. */
  story: { depth: number; text: string }[];
  /** TOML that the answer proposes, for a `paste` edit. */
  paste: string | null;
  notes: string[];
  warnings: Problem[];
  /** Whether a rough answer is already the whole one. */
  is_final: boolean;
  /** What the program gives for `--format json`, and the page for players. A rough answer has neither. */
  json: string | null;
  page: string | null;
}
