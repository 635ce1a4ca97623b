package org.janusgraph.cdc.testkit.stack;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One server of the stack. It keeps its port and its data across restarts. */
public final class Server {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(3);
    private static final Duration STOP_TIMEOUT = Duration.ofMinutes(1);

    private final String name;
    private final int port;
    private final Supplier<ChildJvm> launcher;
    private final BooleanSupplier answers;
    private @Nullable ChildJvm process;
    private boolean paused;
    private Duration earlierCpuTime = Duration.ZERO;

    /** {@code answers} is asked once the port is open. If it throws, the server is not ready yet. */
    Server(String name, int port, Supplier<ChildJvm> launcher, BooleanSupplier answers) {
        this.name = name;
        this.port = port;
        this.launcher = launcher;
        this.answers = answers;
    }

    public int port() {
        return port;
    }

    /** Starts or resumes the server as needed, and waits until it is ready. */
    public synchronized void start() {
        launch();
        resume();
        ChildJvm started = process();
        if (!Poll.until(START_TIMEOUT, () -> !started.isAlive() || isReady())) {
            throw started.failure(name + " was not ready within " + START_TIMEOUT);
        }
        if (!started.isAlive()) {
            throw started.failure(name + " died at start with exit code " + started.awaitExit(Duration.ZERO));
        }
    }

    /** A clean shutdown by SIGTERM. Returns once the process is gone. */
    public synchronized void stop() {
        if (isAlive()) {
            resume();
            process().terminate();
            process().awaitExit(STOP_TIMEOUT);
        }
    }

    public synchronized void kill() {
        if (isAlive()) {
            process().kill();
        }
    }

    public synchronized void pause() {
        process().pause();
        paused = true;
    }

    public synchronized void resume() {
        if (paused && isAlive()) {
            process().resume();
        }
        paused = false;
    }

    /** Neither down nor paused. */
    public synchronized boolean isRunning() {
        return isAlive() && !paused;
    }

    /** Summed over restarts. */
    public synchronized Duration cpuTime() {
        return earlierCpuTime.plus(process == null ? Duration.ZERO : process.cpuTime());
    }

    /** The log of all its runs. */
    public synchronized String output() {
        return process().output();
    }

    @Override
    public String toString() {
        return name;
    }

    /** Starts without waiting, so that several servers can boot at once. */
    synchronized void launch() {
        if (!isAlive()) {
            earlierCpuTime = cpuTime();
            process = launcher.get();
            paused = false;
        }
    }

    synchronized ChildJvm process() {
        if (process == null) {
            throw new IllegalStateException(name + " was never started");
        }
        return process;
    }

    private boolean isAlive() {
        return process != null && process.isAlive();
    }

    private boolean isReady() {
        try {
            return Ports.isListening(port) && answers.getAsBoolean();
        } catch (RuntimeException notYet) {
            return false;
        }
    }
}
