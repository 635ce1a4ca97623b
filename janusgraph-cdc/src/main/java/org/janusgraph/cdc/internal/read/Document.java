package org.janusgraph.cdc.internal.read;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.util.IntSummaryStatistics;
import java.util.List;
import org.janusgraph.cdc.internal.storage.Cell;
import org.janusgraph.diskstorage.indexing.IndexEntry;

/** What an index should hold for one element. With no entries, it should hold none of the graph's fields. */
public final class Document {
    public static final long NEVER = Cell.NEVER;
    /** The element is gone. */
    public static final Document NONE = new Document(List.of(), List.of());

    /** The element exists, and has no value for this index. */
    public static final Document NO_VALUES = new Document(List.of(), List.of());

    /** About what the objects around one cell take, which for a number is far more than its bytes. */
    private static final int CELL_OVERHEAD_BYTES = 128;

    private final List<IndexEntry> entries;
    private final List<Cell> cells;
    private final long expiresAtMillis;

    /** @param cells all that the entries were made of or depend on */
    Document(List<IndexEntry> entries, List<Cell> cells) {
        this.entries = entries;
        this.cells = cells;
        long earliest = NEVER;
        for (Cell cell : cells) {
            earliest = Math.min(earliest, cell.expiresAtMillis());
        }
        this.expiresAtMillis = earliest;
    }

    public List<IndexEntry> entries() {
        return entries;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** Whether the whole document must go, with any fields that the application has added to it. */
    public boolean isGone() {
        return this == NONE;
    }

    /** When the first of the cells behind it expires, or {@link #NEVER}. */
    public long expiresAtMillis() {
        return expiresAtMillis;
    }

    /** Seconds until nothing of it is left, or 0 for ever. Its first cell is the element's own. */
    public int lifeSeconds() {
        IntSummaryStatistics values =
                cells.stream().skip(1).mapToInt(Document::life).summaryStatistics();
        int life = Math.min(life(cells.get(0)), values.getCount() == 0 ? Integer.MAX_VALUE : values.getMax());
        return life == Integer.MAX_VALUE ? 0 : life;
    }

    private static int life(Cell cell) {
        return cell.ttlSeconds() == 0 ? Integer.MAX_VALUE : cell.ttlSeconds();
    }

    /** A measure of the memory that it holds. Long text is stored compressed, so its cells alone say too little. */
    public long bytes() {
        long bytes = (long) CELL_OVERHEAD_BYTES * cells.size();
        for (IndexEntry entry : entries) {
            bytes += entry.value instanceof String ? (long) Character.BYTES * ((String) entry.value).length() : 0;
        }
        for (Cell cell : cells) {
            bytes += cell.entry().length();
        }
        return bytes;
    }

    /** Equal for two reads of the same cells, and small enough to keep when the document is not. */
    public HashCode fingerprint() {
        Hasher hasher = Hashing.murmur3_128()
                .newHasher()
                .putBoolean(expiresAtMillis == NEVER)
                .putBoolean(isGone());
        cells.forEach(cell ->
                hasher.putInt(cell.entry().length()).putBytes(cell.entry().asByteBuffer()));
        return hasher.hash();
    }
}
