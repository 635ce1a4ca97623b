package org.janusgraph.cdc.capture.segment;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * An empty file in {@code cdc_raw}, named like a segment just older than all that Kafka may still lack. When the folder is
 * full, Cassandra deletes segments in order of age. So it cannot lose one of those, even while capture is down, without
 * deleting this file first.
 */
public final class OverflowSentinel {
    /** No release of Cassandra writes version 0. */
    private static final String PREFIX = "CommitLog-0-";

    private static final Pattern LOG = Pattern.compile("CommitLog-\\d+-(\\d+)\\.log");
    /** The segment that Cassandra has ready, the one that it writes, and the one that it may not have synced yet. */
    private static final int OPEN_SEGMENTS = 3;

    private final Path cdcRaw;
    /** Of no file, if it was not there at the start. */
    private long id;

    public OverflowSentinel(Path cdcRaw) throws IOException {
        this.cdcRaw = cdcRaw;
        this.id = Iterables.getFirst(ids(PREFIX + "*"), 0L);
    }

    public boolean isIntact() {
        return Files.exists(file(id));
    }

    /** Call it once the workers have been told that it was not intact. */
    public void create() throws IOException {
        Files.write(file(id), new byte[0]);
    }

    /** Has the next capture report a loss. */
    public void remove() throws IOException {
        Files.deleteIfExists(file(id));
    }

    /** Lists the segments that hold captured writes, and moves up to the first that does or yet may. */
    public List<Segment> followSegments() throws IOException {
        // Before the other listing, so that a segment cannot come and go between the two.
        List<Long> logs = ids("CommitLog-[!0]*.log");
        List<Segment> segments = Segment.allIn(cdcRaw);
        if (!segments.isEmpty()) {
            moveTo(segments.get(0).id() - 1);
        } else if (!logs.isEmpty()) {
            moveTo(Math.max(id, logs.get(Math.max(0, logs.size() - OPEN_SEGMENTS)) - 1));
        }
        return segments;
    }

    /** Kafka has all of that segment. */
    public void pass(Segment segment) throws IOException {
        moveTo(segment.id());
    }

    private void moveTo(long next) throws IOException {
        try {
            if (next != id) {
                Files.move(file(id), file(next), StandardCopyOption.ATOMIC_MOVE);
                id = next;
            }
        } catch (NoSuchFileException missing) {
            // It stays missing, for isIntact to find.
        }
    }

    private List<Long> ids(String glob) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(cdcRaw, glob)) {
            return Streams.stream(files)
                    .map(file -> LOG.matcher(file.getFileName().toString()))
                    .filter(Matcher::matches)
                    .map(name -> Long.parseLong(name.group(1)))
                    .sorted()
                    .toList();
        }
    }

    private Path file(long number) {
        return cdcRaw.resolve(PREFIX + number + ".log");
    }
}
