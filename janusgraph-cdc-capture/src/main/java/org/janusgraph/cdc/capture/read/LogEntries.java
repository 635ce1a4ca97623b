package org.janusgraph.cdc.capture.read;

import com.google.common.primitives.Ints;
import java.io.Closeable;
import java.io.IOException;
import java.util.zip.CRC32;
import org.apache.cassandra.config.DatabaseDescriptor;
import org.apache.cassandra.db.Mutation;
import org.apache.cassandra.db.commitlog.CommitLogDescriptor;
import org.apache.cassandra.db.commitlog.CommitLogReadHandler;
import org.apache.cassandra.db.commitlog.CommitLogSegmentReader;
import org.apache.cassandra.db.commitlog.CommitLogSegmentReader.SyncSegment;
import org.apache.cassandra.io.util.FileDataInput;
import org.apache.cassandra.io.util.RandomAccessReader;
import org.janusgraph.cdc.capture.segment.Segment;
import org.jspecify.annotations.Nullable;

/**
 * The serialised mutations of one segment. Cassandra's own reader would hold and parse each of them, of whatever size
 * and table, and write those that it cannot parse to the temporary folder.
 */
final class LogEntries implements Closeable {
    /** A larger mutation does not fit into the launcher's heap, together with its records. */
    static final int MAX_BYTES = 64 << 20;

    private static final int PIECE_BYTES = 64 << 10;

    private final RandomAccessReader file;
    private final int from;
    private final int upTo;
    private @Nullable String damage;
    private boolean hidesTheRest;

    /** Takes each mutation whose checksum is right. */
    interface Visitor {
        /**
         * @param bytes only the start of it, if its size is above {@link #MAX_BYTES}
         * @return whether to go on
         */
        boolean visit(byte[] bytes, int size, int end, CommitLogDescriptor descriptor);
    }

    LogEntries(Segment segment, int from) {
        this.file = RandomAccessReader.open(new org.apache.cassandra.io.util.File(segment.log()));
        this.from = from;
        this.upTo = segment.end();
    }

    /** Returns false if the visitor stopped it. */
    boolean visitAll(Visitor visitor) throws IOException {
        CommitLogDescriptor header = CommitLogDescriptor.readHeader(file, DatabaseDescriptor.getEncryptionContext());
        if (header == null) {
            throw new IOException("The header is damaged");
        }
        for (SyncSegment section : new CommitLogSegmentReader(new SectionErrors(), header, file, false) {}) {
            if (section.endPosition > from && !visitSection(section, header, visitor)) {
                return false;
            }
            // The next section's marker may be half written.
            if (section.endPosition >= upTo) {
                break;
            }
        }
        return true;
    }

    /** An entry is its size, a checksum so far, the mutation, and a checksum of size and mutation. */
    private boolean visitSection(SyncSegment section, CommitLogDescriptor header, Visitor visitor) throws IOException {
        FileDataInput in = section.input;
        if (in.getFilePointer() < from) {
            in.seek(from);
        }
        while (in.getFilePointer() + Integer.BYTES <= Math.min(section.endPosition, upTo)) {
            int size = in.readInt();
            // The unused end of a segment.
            if (size == 0) {
                return true;
            }
            CRC32 checksum = new CRC32();
            checksum.update(Ints.toByteArray(size));
            if (size < 0 || in.readInt() != (int) checksum.getValue()) {
                damage = "the size of a mutation is damaged";
                return true;
            }
            byte[] bytes = new byte[size <= MAX_BYTES ? size : PIECE_BYTES];
            in.readFully(bytes);
            checksum.update(bytes);
            for (int left = size - bytes.length; left > 0; left -= PIECE_BYTES) {
                byte[] piece = new byte[Math.min(left, PIECE_BYTES)];
                in.readFully(piece);
                checksum.update(piece);
            }
            if (in.readInt() != (int) checksum.getValue()) {
                damage = "a mutation is damaged";
            } else if (!visitor.visit(bytes, size, (int) in.getFilePointer(), header)) {
                return false;
            }
        }
        return true;
    }

    /** Why some of the log was passed over. */
    @Nullable
    String damage() {
        return damage;
    }

    /** Whether the damage stands before all later writes to the segment too. */
    boolean hidesTheRest() {
        return hidesTheRest;
    }

    @Override
    public void close() {
        file.close();
    }

    private final class SectionErrors implements CommitLogReadHandler {
        @Override
        public void handleUnrecoverableError(CommitLogReadException error) {
            damage = "a sync marker is damaged";
            hidesTheRest = true;
        }

        @Override
        public boolean shouldSkipSegmentOnError(CommitLogReadException error) {
            handleUnrecoverableError(error);
            return false;
        }

        @Override
        public void handleMutation(Mutation mutation, int size, int end, CommitLogDescriptor header) {
            throw new IllegalStateException("The reader of sections parses no mutation");
        }
    }
}
