package dev.chela.mcp.schema.processor;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.Tree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskEvent;
import com.sun.source.util.TaskListener;
import java.util.Set;
import javax.annotation.processing.ProcessingEnvironment;

/**
 * Names the sources of a round that the processor was left out of. Once every annotation of a round
 * is claimed, javac calls no more processors, and in a module of data classes Lombok claims them
 * all. But javac enters every source again before the last round, and tells its listeners.
 */
final class MissedSources implements TaskListener {
  private final Set<String> names;

  private MissedSources(Set<String> names) {
    this.names = names;
  }

  /** From now on, adds the name of each top-level type that javac enters. */
  static void listen(ProcessingEnvironment environment, Set<String> names) {
    JavacTask.instance(environment).addTaskListener(new MissedSources(names));
  }

  @Override
  public void finished(TaskEvent event) {
    if (event.getKind() == TaskEvent.Kind.ENTER) {
      CompilationUnitTree unit = event.getCompilationUnit();
      String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
      for (Tree declaration : unit.getTypeDecls()) {
        if (declaration instanceof ClassTree type) {
          names.add(prefix + type.getSimpleName());
        }
      }
    }
  }
}
