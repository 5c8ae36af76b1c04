package dev.weir.internal.control.protocol;

/** A request that was refused, or that reached no bridge. */
public final class ControlException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final transient Problem problem;

  public ControlException(Problem problem) {
    super(problem.message());
    this.problem = problem;
  }

  public ControlException(Problem.Code code, String message) {
    this(Problem.of(code, message));
  }

  public Problem problem() {
    return problem;
  }
}
