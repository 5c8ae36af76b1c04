package dev.weir.internal.control.socket;

import java.util.function.Supplier;

/** Answers requests. Called from each client's own thread, so several calls may overlap. */
public interface LineHandler {
  /**
   * The reply to one line, without its newline.
   *
   * @param user names the client's user, as the kernel knows it; may be slow
   */
  byte[] answer(byte[] request, Supplier<String> user);

  /** The last reply to a client whose line is over the bound. */
  byte[] tooLarge(int limitBytes);

  /** The last reply to a client for which there is no room just now. */
  byte[] busy();
}
