package org.janusgraph.cdc.internal.scan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.janusgraph.cdc.audit.Report;
import org.janusgraph.cdc.common.AtomicFile;
import org.janusgraph.cdc.common.CdcConfigurationException;
import org.jspecify.annotations.Nullable;

/** Which parts of a job are done, and what they found. Its JSON is a stored format, described in docs/repair.md. */
final class ResumeFile {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int VERSION = 1;
    private static final Duration MAX_AGE = Duration.ofDays(1);

    private final @Nullable Path file;
    private final String job;
    private final Set<String> done = new TreeSet<>();
    private Tally tally = new Tally();
    private Duration age = Duration.ZERO;

    /** @param job says all that decides the result, so that another job's file is never carried on from */
    ResumeFile(@Nullable Path file, String job, Instant now) {
        this.file = file;
        this.job = job;
        if (file != null && Files.exists(file)) {
            try {
                JsonNode saved = JSON.readTree(file.toFile());
                if (saved.path("version").asInt() != VERSION) {
                    throw new IOException("it is not a resume file of format " + VERSION);
                }
                if (saved.path("job").asText().equals(job)) {
                    age = Duration.between(Files.getLastModifiedTime(file).toInstant(), now);
                    saved.path("done").forEach(part -> done.add(part.asText()));
                    tally.addAll(new Report(saved.withObjectProperty("indexes")));
                }
            } catch (IOException e) {
                throw unusable(file, e);
            }
        }
    }

    /** Whether an earlier run found nothing wrong, and lately. Anything else it found may have been mended since. */
    synchronized boolean isRecentAndClean() {
        return age.compareTo(MAX_AGE) < 0
                && tally.report().drift() + tally.report().total(Report.Count.FAILED) == 0;
    }

    synchronized boolean isEmpty() {
        return done.isEmpty();
    }

    /** Forgets what an earlier run did and found. Returns the parts that it had done. */
    synchronized Set<String> forget() {
        Set<String> parts = Set.copyOf(done);
        done.clear();
        tally = new Tally();
        return parts;
    }

    synchronized void addFirstFailures(Tally second) {
        tally.addFirstFailures(second);
    }

    synchronized boolean isDone(String part) {
        return done.contains(part);
    }

    synchronized void finish(String part, Tally found) {
        done.add(part);
        tally.addAll(found);
        if (file != null) {
            try {
                MoreFiles.createParentDirectories(file);
                AtomicFile.write(
                        file,
                        JSON.writeValueAsBytes(Map.of(
                                "version",
                                VERSION,
                                "job",
                                job,
                                "done",
                                done,
                                "indexes",
                                tally.report().toJson())));
            } catch (IOException e) {
                throw unusable(file, e);
            }
        }
    }

    /** Ends the job, so that the next one starts afresh. */
    synchronized Tally close() {
        discard(file);
        return tally;
    }

    static void discard(@Nullable Path file) {
        try {
            if (file != null) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw unusable(file, e);
        }
    }

    private static CdcConfigurationException unusable(@Nullable Path file, IOException cause) {
        return new CdcConfigurationException(
                "Cannot use the resume file " + file + ": " + ExceptionUtils.getRootCauseMessage(cause), cause);
    }
}
