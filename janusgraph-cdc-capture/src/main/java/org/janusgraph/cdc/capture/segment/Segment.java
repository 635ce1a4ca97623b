package org.janusgraph.cdc.capture.segment;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/**
 * A commit-log segment in {@code cdc_raw}, as of one look.
 *
 * @param synced up to where it is on disk
 * @param complete whether Cassandra will never write to it again
 */
public record Segment(Path log, long id, int synced, boolean complete, Instant lastSync) {
    private static final Pattern INDEX = Pattern.compile("(CommitLog-\\d+-(\\d+))_cdc\\.idx");
    private static final int MOST_KEPT = 8;

    /** Oldest first. One that holds no captured write has no index file, and Cassandra removes it. */
    public static List<Segment> allIn(Path cdcRaw) throws IOException {
        List<Segment> segments = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(cdcRaw, "*_cdc.idx")) {
            for (Path index : files) {
                Matcher name = INDEX.matcher(index.getFileName().toString());
                try {
                    if (name.matches()) {
                        segments.add(read(
                                index, index.resolveSibling(name.group(1) + ".log"), Long.parseLong(name.group(2))));
                    }
                } catch (NoSuchFileException gone) {
                    // The ledger knows whether we still needed it, or its index file stays behind.
                }
            }
        }
        segments.sort(Comparator.comparingLong(Segment::id));
        return segments;
    }

    /** Index files with no segment: Cassandra dropped it before it had synced, or a person did. */
    public static List<Path> strayIndexesIn(Path cdcRaw) throws IOException {
        try (DirectoryStream<Path> files = Files.newDirectoryStream(cdcRaw, "CommitLog-*_cdc.idx")) {
            return Streams.stream(files)
                    .filter(index ->
                            Files.notExists(Path.of(StringUtils.removeEnd(index.toString(), "_cdc.idx") + ".log")))
                    .toList();
        }
    }

    private static Segment read(Path index, Path log, long id) throws IOException {
        // A killed node may never mark it complete. But it drops its own link to the file once it is done with it.
        boolean abandoned = (Integer) Files.getAttribute(log, "unix:nlink") == 1;
        // Cassandra rewrites the file in place, so it can be empty.
        List<String> lines = Files.readAllLines(index, StandardCharsets.ISO_8859_1);
        int synced = Objects.requireNonNullElse(Ints.tryParse(Iterables.getFirst(lines, "")), 0);
        return new Segment(
                log,
                id,
                synced,
                abandoned || lines.contains("COMPLETED"),
                Files.getLastModifiedTime(index).toInstant());
    }

    public String name() {
        return log.getFileName().toString();
    }

    /** Up to where it may be read. */
    public int end() {
        return complete ? Integer.MAX_VALUE : synced;
    }

    public void delete() throws IOException {
        Files.deleteIfExists(log);
        Files.deleteIfExists(index());
    }

    /** The folder keeps only the newest few, since it shares the commit log's disk. */
    public void moveTo(Path folder) throws IOException {
        List<Segment> earlier = allIn(Files.createDirectories(folder));
        for (Segment old : earlier.subList(0, Math.max(0, earlier.size() + 1 - MOST_KEPT))) {
            old.delete();
        }
        for (Path file : List.of(log, index())) {
            Files.move(file, folder.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
    }

    private Path index() {
        return log.resolveSibling(name().replace(".log", "_cdc.idx"));
    }
}
