package dev.chela.cli.source;

import dev.chela.cli.ChelaException;

/** A source file has errors. The message is the compiler's own report. */
public final class CompileException extends ChelaException {
  CompileException(String report) {
    super(report);
  }
}
