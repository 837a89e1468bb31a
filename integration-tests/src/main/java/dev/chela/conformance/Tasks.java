package dev.chela.conformance;

import static dev.chela.mcp.server.TaskSupport.OPTIONAL;
import static dev.chela.mcp.server.TaskSupport.REQUIRED;

import dev.chela.conformance.Questions.Name;
import dev.chela.mcp.protocol.RpcException;
import dev.chela.mcp.schema.Param;
import dev.chela.mcp.server.Answer;
import dev.chela.mcp.server.Ask;
import dev.chela.mcp.server.Question;
import dev.chela.mcp.server.TaskContext;
import dev.chela.mcp.server.Tool;
import dev.chela.mcp.server.ToolException;
import java.util.concurrent.CompletableFuture;

/** Tools for the tasks extension. */
final class Tasks {
  /** Greets someone, and is never a task. */
  @Tool
  String greet(String name) {
    return "Hello, " + name + "!";
  }

  /** Takes some seconds. */
  @Tool(name = "slow_compute", task = OPTIONAL)
  String compute(int seconds, @Param(defaultValue = "job") String label)
      throws InterruptedException {
    Thread.sleep(seconds * 1000L);
    return "Finished " + label;
  }

  /** Ends in a tool error. */
  @Tool(name = "failing_job", task = REQUIRED)
  void fail() {
    throw new ToolException("The job failed");
  }

  /** Ends in a protocol error. */
  @Tool(name = "protocol_error_job", task = OPTIONAL)
  @SuppressWarnings("DoNotCallSuggester") // Throwing is what this tool is for.
  void crash() {
    throw new RpcException(RpcException.INTERNAL_ERROR, "The job crashed");
  }

  /** Stops to ask whether a file should go. It touches no file. */
  @Tool(name = "confirm_delete", task = OPTIONAL)
  String confirm(String filename, TaskContext task) {
    boolean sure = task.ask(Question.confirm("Delete " + filename + "?")).isAccepted();
    return (sure ? "Would delete " : "Would keep ") + filename;
  }

  /** Has two questions open at once. */
  @Tool(name = "multi_input", task = OPTIONAL)
  String askTwo(TaskContext task) {
    CompletableFuture<Answer<Name>> name =
        CompletableFuture.supplyAsync(
            () -> task.ask(Question.of("What is your name?", Name.class)),
            work -> new Thread(work).start());
    return task.ask(Question.confirm("Go on?")) + " and " + name.join();
  }

  /** Asks for a name, and then goes on as a task. */
  @Tool(name = "test_tool_with_task", task = REQUIRED)
  String askFirst(@Ask(value = "What is your name?", key = "user_name") Name user) {
    return greet(user.name());
  }
}
