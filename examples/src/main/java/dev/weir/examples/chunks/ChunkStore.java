package dev.weir.examples.chunks;

import dev.weir.examples.chunks.Pdu.Chunk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A node's chunks: those it publishes, and a cache that forgets the least recently used. */
public final class ChunkStore {
  public static final int CHUNK_BYTES = 1000;
  public static final int CACHE_CHUNKS = 64;

  private record Key(int file, int index) {}

  private final Map<Key, Chunk> published = new HashMap<>();
  private final Map<Key, Chunk> cache = new LinkedHashMap<>(CACHE_CHUNKS, 1, true);

  /** A file's chunks. An empty file has one, which is empty. */
  public static List<Chunk> cut(int file, byte[] content) {
    int total = Math.max(1, (content.length + CHUNK_BYTES - 1) / CHUNK_BYTES);
    List<Chunk> chunks = new ArrayList<>();
    for (int index = 0; index < total; index++) {
      int end = Math.min(content.length, (index + 1) * CHUNK_BYTES);
      chunks.add(
          new Chunk(file, index, total, Arrays.copyOfRange(content, index * CHUNK_BYTES, end)));
    }
    return chunks;
  }

  /** Keeps a chunk for good. */
  public void publish(Chunk chunk) {
    published.put(new Key(chunk.file(), chunk.index()), chunk);
  }

  /** How many chunks are in the cache. */
  public int cached() {
    return cache.size();
  }

  void cache(Chunk chunk) {
    cache.put(new Key(chunk.file(), chunk.index()), chunk);
    if (cache.size() > CACHE_CHUNKS) {
      cache.remove(cache.keySet().iterator().next());
    }
  }

  @Nullable Chunk find(int file, int index) {
    Key key = new Key(file, index);
    return published.containsKey(key) ? published.get(key) : cache.get(key);
  }
}
