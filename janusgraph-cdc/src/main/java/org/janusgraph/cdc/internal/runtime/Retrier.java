package org.janusgraph.cdc.internal.runtime;

import com.google.common.base.Stopwatch;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.janusgraph.cdc.failure.OutageException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out outages with jittered backoff. It logs when one begins and ends, however many threads meet it. */
public final class Retrier {
    private static final Logger LOG = LoggerFactory.getLogger(Retrier.class);

    /** An overloaded server fails and succeeds by turns. That is one outage, not hundreds. */
    private static final Duration REPORT_GAP = Duration.ofMinutes(1);

    /** A server that hangs fails slowly, so its retries cannot be counted on to end the silence. */
    private static final Duration MAX_SILENCE = Duration.ofSeconds(10);

    private final Environment environment;
    private final int quietRetries;
    private final Duration initialWait;
    private final Duration maxWait;
    private final Duration patience;
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private final Map<String, String> outages = new TreeMap<>();

    /** By server: the calls that wait for it, and the threads that have reported it. It is out while it has any. */
    private final SetMultimap<String, Object> witnesses = HashMultimap.create();

    private final Set<String> reported = new HashSet<>();
    private final Map<String, Stopwatch> lastReport = new HashMap<>();

    /** @param patience how long an outage may last before it is thrown to the caller */
    public Retrier(
            Environment environment, int quietRetries, Duration initialWait, Duration maxWait, Duration patience) {
        this.environment = environment;
        this.quietRetries = quietRetries;
        this.initialWait = initialWait;
        this.maxWait = maxWait;
        this.patience = patience;
    }

    /** For work that somebody is waiting for: it outlasts a server's restart, and no more. */
    public static Retrier forCommand(Environment environment) {
        return new Retrier(environment, 3, Duration.ofMillis(100), Duration.ofSeconds(5), Duration.ofMinutes(5));
    }

    /** For a look at how things are: it throws the first outage, and logs nothing. */
    public static Retrier none(Environment environment) {
        return new Retrier(environment, Integer.MAX_VALUE, Duration.ZERO, Duration.ZERO, Duration.ofMillis(-1));
    }

    /** @throws CancellationException once {@link #stop} was called */
    public <T> T get(Supplier<T> work) {
        Stopwatch clock = environment.stopwatch();
        Set<String> failed = new HashSet<>(0);
        boolean gaveUp = false;
        try {
            for (int retries = 0; ; retries++) {
                checkRunning();
                try {
                    return work.get();
                } catch (OutageException outage) {
                    checkRunning();
                    boolean slow = clock.elapsed().compareTo(MAX_SILENCE) > 0;
                    if (retries == 0) {
                        // A long piece of work that meets its first outage has all of the patience left.
                        clock.reset().start();
                    }
                    gaveUp = clock.elapsed().compareTo(patience) > 0;
                    if (gaveUp) {
                        throw outage;
                    }
                    if (retries >= quietRetries || slow) {
                        failed.add(outage.server());
                        report(outage, clock);
                    }
                    long ceiling = Math.min(initialWait.toMillis() << Math.min(retries, 30), maxWait.toMillis());
                    sleep(Duration.ofMillis(ceiling - environment.random().nextInt((int) ceiling / 2 + 1)));
                }
            }
        } finally {
            for (String server : failed) {
                withdraw(server, clock, !gaveUp && !isStopped());
            }
        }
    }

    public void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    /** For a thread that does its own waiting. The outage lasts until that thread calls {@link #recovered}. */
    public void report(OutageException outage) {
        report(outage, Thread.currentThread());
    }

    private synchronized void report(OutageException outage, Object witness) {
        witnesses.put(outage.server(), witness);
        outages.put(outage.server(), outage.server() + " is unavailable: " + outage.getMessage());
        Stopwatch last = lastReport.get(outage.server());
        if ((last == null || last.elapsed().compareTo(REPORT_GAP) > 0) && reported.add(outage.server())) {
            lastReport.put(outage.server(), environment.stopwatch());
            LOG.warn("{} is unavailable; waiting, and nothing is lost: {}", outage.server(), outage.getMessage());
        }
    }

    /** The ones that are being waited out. */
    public synchronized List<String> outages() {
        return List.copyOf(outages.values());
    }

    public void recovered(String server) {
        withdraw(server, Thread.currentThread(), true);
    }

    private synchronized void withdraw(String server, Object witness, boolean answered) {
        if (witnesses.remove(server, witness) && !witnesses.containsKey(server)) {
            outages.remove(server);
            if (reported.remove(server) && answered) {
                LOG.info("{} is back", server);
            }
        }
    }

    /** @throws CancellationException as soon as {@link #stop} is called */
    public void sleep(Duration time) {
        environment.await(stopped, time);
        checkRunning();
    }

    /**
     * Returns whether the work of another thread finished in time, and throws its failure.
     *
     * @throws CancellationException soon after {@link #stop} is called, which may leave that work unfinished for good
     */
    public boolean await(CompletableFuture<?> work, Duration timeout) {
        environment.await(CompletableFuture.anyOf(work, stopped), timeout);
        if (!work.isDone()) {
            checkRunning();
            return false;
        }
        Completions.join(work);
        return true;
    }

    public void checkRunning() {
        if (isStopped()) {
            throw new CancellationException("The worker is stopping");
        }
    }

    private boolean isStopped() {
        return stopped.isDone();
    }

    /** Ends all waiting. We never interrupt instead: an interrupt would close the application's Lucene files. */
    public void stop() {
        stopped.complete(null);
    }
}
