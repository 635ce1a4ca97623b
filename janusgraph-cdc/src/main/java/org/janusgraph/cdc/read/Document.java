package org.janusgraph.cdc.read;

import java.util.List;
import org.janusgraph.cdc.graph.Cell;
import org.janusgraph.diskstorage.indexing.IndexEntry;

/** What an index should hold for one element. With no entries, it should hold nothing. */
public final class Document {
    public static final long NEVER = Long.MAX_VALUE;
    public static final Document NONE = new Document(List.of(), NEVER, 0);

    private final List<IndexEntry> entries;
    private final long expiresAtMillis;
    private final int storedBytes;

    Document(List<IndexEntry> entries, long expiresAtMillis, int storedBytes) {
        this.entries = entries;
        this.expiresAtMillis = expiresAtMillis;
        this.storedBytes = storedBytes;
    }

    public List<IndexEntry> entries() {
        return entries;
    }

    public boolean isEmpty() {
        return entries.isEmpty();
    }

    /** When the first of the cells behind it expires, or {@link #NEVER}. */
    public long expiresAtMillis() {
        return expiresAtMillis;
    }

    /** The size of the cells behind it: a measure of the memory that it holds. */
    public int storedBytes() {
        return storedBytes;
    }

    /** Two reads of one cell give expiry times up to a second apart, so only whether it expires counts. */
    public boolean hasSameContent(Document other) {
        if (entries.size() != other.entries.size() || (expiresAtMillis == NEVER) != (other.expiresAtMillis == NEVER)) {
            return false;
        }
        for (int i = 0; i < entries.size(); i++) {
            IndexEntry mine = entries.get(i);
            IndexEntry theirs = other.entries.get(i);
            if (!mine.field.equals(theirs.field) || !mine.value.equals(theirs.value)) {
                return false;
            }
        }
        return true;
    }

    static long expiryOf(Cell cell) {
        return cell.ttlSeconds() == 0 ? NEVER : System.currentTimeMillis() + cell.ttlSeconds() * 1000L;
    }
}
