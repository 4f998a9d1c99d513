// Finds the first fault in JSON text. JSON.parse often does not say where one is, and keeps the last
// of two members with one key, which would lose the other unseen.

export interface Fault {
  offset: number;
  reason: string;
}

const SPACE = /[ \t\r\n]*/y;
const STRING_PIECE = /[^"\\\0-\x1f]+|\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;
const SCALAR = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|true|false|null/y;

/** The core has a lower limit. This one only keeps the stack from overflowing. */
const MOST_DEPTH = 1000;

/** Each method takes what it names and the space after it, or sets `fault` and returns false. */
class Scanner {
  fault: Fault | undefined;
  #at = 0;

  constructor(private readonly text: string) {
    this.#goTo(0);
  }

  file(): boolean {
    return this.#value(0) && (this.#at === this.text.length || this.#expected('nothing more'));
  }

  #value(depth: number): boolean {
    if (depth > MOST_DEPTH) {
      return this.#fail('lists and objects are nested too deep');
    }
    if (this.#takeSign('[')) {
      return this.#items(']', () => this.#value(depth + 1));
    }
    if (this.#takeSign('{')) {
      const keys = new Set<string>();
      return this.#items('}', () => this.#key(keys) && this.#value(depth + 1));
    }
    return this.text[this.#at] === '"' ? this.#string() : this.#scalar();
  }

  #items(closer: string, item: () => boolean): boolean {
    if (this.#takeSign(closer)) {
      return true;
    }
    do {
      if (this.text[this.#at] === closer) {
        return this.#fail('trailing comma; JSON allows none before a closing bracket');
      }
      if (!item()) {
        return false;
      }
    } while (this.#takeSign(','));
    return this.#takeSign(closer) || this.#expected(`a comma or ${closer}`);
  }

  #key(keys: Set<string>): boolean {
    const start = this.#at;
    if (this.text[start] !== '"') {
      return this.#expected('a key in double quotes');
    }
    if (!this.#string()) {
      return false;
    }
    const key = JSON.parse(this.text.slice(start, this.#at)) as string;
    if (keys.has(key)) {
      return this.#fail(`duplicate key ${JSON.stringify(key)}`, start);
    }
    keys.add(key);
    return this.#takeSign(':') || this.#expected('a colon');
  }

  #string(): boolean {
    let end = (STRING_PIECE.lastIndex = this.#at + 1);
    while (STRING_PIECE.test(this.text)) {
      end = STRING_PIECE.lastIndex;
    }
    if (this.text[end] !== '"') {
      const reason = 'a string must end on its line, and in a path write / or \\\\ for each \\';
      return this.#fail(reason, end);
    }
    return this.#goTo(end + 1);
  }

  #scalar(): boolean {
    SCALAR.lastIndex = this.#at;
    return SCALAR.test(this.text) ? this.#goTo(SCALAR.lastIndex) : this.#expected('a value');
  }

  #takeSign(sign: string): boolean {
    return this.text[this.#at] === sign && this.#goTo(this.#at + 1);
  }

  #goTo(offset: number): true {
    SPACE.lastIndex = offset;
    SPACE.test(this.text);
    this.#at = SPACE.lastIndex;
    return true;
  }

  #expected(wanted: string): false {
    const [word] = this.text.slice(this.#at, this.#at + 20).split(/(?<=.)[\s,:]/u);
    if (word === '') {
      return this.#fail(`the text ends where it needs ${wanted}`);
    }
    if (/^\/[/*]/.test(word)) {
      return this.#fail('JSON allows no comments');
    }
    return this.#fail(`expected ${wanted}, not ${word}`);
  }

  #fail(reason: string, offset = this.#at): false {
    this.fault = { offset, reason };
    return false;
  }
}

export function findFault(text: string): Fault | undefined {
  const scanner = new Scanner(text);
  return scanner.file() ? undefined : scanner.fault;
}
