package dev.weir.internal.web;

import dev.weir.internal.control.protocol.Problem;
import java.util.Map;

/** Ends a request with an HTTP status and an error in the shape of the control protocol's. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final int status;
  final transient Object error;

  Refusal(int status, String code, String message) {
    super(message);
    this.status = status;
    error = Map.of("code", code, "message", message, "cause", message);
  }

  Refusal(Problem problem) {
    super(problem.message());
    error = problem;
    status =
        switch (problem.code()) {
          case BAD_REQUEST, BAD_INPUT -> 400;
          case CONFLICT -> 409;
          case TOO_LARGE -> 413;
          case FAILED -> 500;
          case UNSUPPORTED_VERSION -> 502;
          case BUSY, UNREACHABLE -> 503;
        };
  }

  static Refusal badRequest(String message) {
    return new Refusal(Problem.of(Problem.Code.BAD_REQUEST, message));
  }

  static Refusal forbidden(String message) {
    return new Refusal(403, "forbidden", message);
  }

  static Refusal notFound(String message) {
    return new Refusal(404, "not_found", message);
  }
}
