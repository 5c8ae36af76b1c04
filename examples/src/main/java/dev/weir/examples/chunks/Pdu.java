package dev.weir.examples.chunks;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.Optional;

/** The protocol's three messages, and their form on the wire: a type byte and then the fields. */
public sealed interface Pdu {
  /** The message as a packet. */
  byte[] encode();

  /** The message in a packet, or none when it is malformed. */
  static Optional<Pdu> decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    try {
      Pdu pdu =
          switch (in.get()) {
            case Want.TYPE ->
                new Want(in.getLong(), in.getInt(), in.getChar(), in.get() & 0xff, in.get() & 0xff);
            case Chunk.TYPE -> new Chunk(in.getInt(), in.getChar(), in.getChar(), rest(in));
            case Cancel.TYPE -> new Cancel(in.getLong());
            default -> null;
          };
      return in.hasRemaining() ? Optional.empty() : Optional.ofNullable(pdu);
    } catch (BufferUnderflowException | IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  private static byte[] rest(ByteBuffer in) {
    byte[] rest = new byte[in.remaining()];
    in.get(rest);
    return rest;
  }

  /**
   * Asks for a chunk.
   *
   * @param id random, so that a request that comes round a loop is known again
   * @param depth how many more nodes in a row may see it, up to 255
   * @param push how many of the following chunks may be sent along unasked, up to 255
   */
  record Want(long id, int file, int index, int depth, int push) implements Pdu {
    static final byte TYPE = 1;

    @Override
    public byte[] encode() {
      ByteBuffer out = ByteBuffer.allocate(17).put(TYPE).putLong(id).putInt(file);
      return out.putChar((char) index).put((byte) depth).put((byte) push).array();
    }
  }

  /** One of a file's {@code total} chunks. */
  record Chunk(int file, int index, int total, byte[] data) implements Pdu {
    static final byte TYPE = 2;

    public Chunk {
      if (index >= total || total > Character.MAX_VALUE) {
        throw new IllegalArgumentException("there is no chunk " + index + " of " + total);
      }
    }

    @Override
    public byte[] encode() {
      ByteBuffer out = ByteBuffer.allocate(9 + data.length).put(TYPE).putInt(file);
      return out.putChar((char) index).putChar((char) total).put(data).array();
    }
  }

  /** Takes a request back. */
  record Cancel(long id) implements Pdu {
    static final byte TYPE = 3;

    @Override
    public byte[] encode() {
      return ByteBuffer.allocate(9).put(TYPE).putLong(id).array();
    }
  }
}
