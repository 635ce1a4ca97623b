package org.janusgraph.cdc.failure;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Waits out outages with jittered backoff. It logs when one begins and ends, however many threads meet it. */
public final class Retrier {
    private static final Logger LOG = LoggerFactory.getLogger(Retrier.class);

    /** An overloaded server fails and succeeds by turns. That is one outage, not hundreds. */
    private static final Duration REPORT_GAP = Duration.ofMinutes(1);

    private final int quietRetries;
    private final Duration initialWait;
    private final Duration maxWait;
    private final Duration patience;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Map<String, String> outages = new TreeMap<>();
    private final Set<String> reported = new HashSet<>();
    private final Map<String, Stopwatch> lastReport = new HashMap<>();

    /** @param patience how long an outage may last before it is thrown to the caller */
    public Retrier(int quietRetries, Duration initialWait, Duration maxWait, Duration patience) {
        this.quietRetries = quietRetries;
        this.initialWait = initialWait;
        this.maxWait = maxWait;
        this.patience = patience;
    }

    /** For work that somebody is waiting for: it outlasts a server's restart, and no more. */
    public static Retrier forCommand() {
        return new Retrier(3, Duration.ofMillis(100), Duration.ofSeconds(5), Duration.ofMinutes(5));
    }

    /** For a look at how things are: it throws the first outage, and logs nothing. */
    public static Retrier none() {
        return new Retrier(Integer.MAX_VALUE, Duration.ZERO, Duration.ZERO, Duration.ofMillis(-1));
    }

    /** @throws CancellationException once {@link #stop} was called */
    public <T> T get(Supplier<T> work) {
        Set<String> failed = new HashSet<>(0);
        Duration waited = Duration.ZERO;
        for (int retries = 0; ; retries++) {
            checkRunning();
            try {
                T result = work.get();
                failed.forEach(this::recovered);
                return result;
            } catch (OutageException outage) {
                checkRunning();
                failed.add(outage.server());
                if (waited.compareTo(patience) > 0) {
                    throw outage;
                }
                if (retries >= quietRetries) {
                    report(outage);
                }
                long ceiling = Math.min(initialWait.toMillis() << Math.min(retries, 30), maxWait.toMillis());
                Duration wait = Duration.ofMillis(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
                sleep(wait);
                waited = waited.plus(wait);
            }
        }
    }

    public void run(Runnable work) {
        get(() -> {
            work.run();
            return true;
        });
    }

    public synchronized void report(OutageException outage) {
        outages.put(outage.server(), outage.server() + " is unavailable: " + outage.getMessage());
        Stopwatch last = lastReport.get(outage.server());
        if ((last == null || last.elapsed().compareTo(REPORT_GAP) > 0) && reported.add(outage.server())) {
            lastReport.put(outage.server(), Stopwatch.createStarted());
            LOG.warn("{} is unavailable; waiting, and nothing is lost: {}", outage.server(), outage.getMessage());
        }
    }

    /** The ones that are being waited out. */
    public synchronized List<String> outages() {
        return List.copyOf(outages.values());
    }

    public synchronized void recovered(String server) {
        outages.remove(server);
        if (reported.remove(server)) {
            LOG.info("{} is back", server);
        }
    }

    /** @throws CancellationException as soon as {@link #stop} is called */
    public void sleep(Duration time) {
        if (Uninterruptibles.awaitUninterruptibly(stopped, time)) {
            throw new CancellationException("The worker is stopping");
        }
    }

    public void checkRunning() {
        if (stopped.getCount() == 0) {
            sleep(Duration.ZERO);
        }
    }

    /** Ends all waiting. We never interrupt instead: an interrupt would close the application's Lucene files. */
    public void stop() {
        stopped.countDown();
    }
}
