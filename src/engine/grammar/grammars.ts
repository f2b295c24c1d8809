import { GrammarCompiler, GrammarMatcher, TokenizerInfo, type CompiledGrammar } from "@mlc-ai/web-xgrammar";
import type { Vocabulary } from "../vocabulary";

const GRAMMARS_KEPT = 64;

/** Compiles each grammar once, when it is first needed. */
export class Grammars {
  private readonly compiled = new Map<string, CompiledGrammar>();

  private constructor(private readonly compiler: GrammarCompiler) {}

  static async create(vocabulary: Vocabulary): Promise<Grammars> {
    const spellings = vocabulary.spellings();
    const type = vocabulary.byteLevel ? "byte_level" : "byte_fallback";
    const info = await TokenizerInfo.createTokenizerInfo(spellings, type, false, spellings.length, [
      ...vocabulary.stops,
    ]);
    // The compiler's own cache grows without limit, so it is turned off.
    const compiler = await GrammarCompiler.createGrammarCompiler(info, false);
    info.dispose();
    return new Grammars(compiler);
  }

  /** The caller disposes of the matcher, which terminates as soon as the grammar is satisfied. */
  async matcher(ebnf: string): Promise<GrammarMatcher> {
    if (!this.compiled.has(ebnf)) {
      if (this.compiled.size >= GRAMMARS_KEPT) this.forget();
      this.compiled.set(ebnf, await this.compiler.compileGrammar(ebnf));
    }
    return GrammarMatcher.createGrammarMatcher(this.compiled.get(ebnf)!, undefined, true);
  }

  dispose(): void {
    this.forget();
    this.compiler.dispose();
  }

  private forget(): void {
    for (const grammar of this.compiled.values()) grammar.dispose();
    this.compiled.clear();
  }
}
