package org.janusgraph.cdc.testkit.stack;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ProcessBuilder.Redirect;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** A child process that logs to a file and never outlives this JVM. Needs a POSIX {@code sh}. */
public final class ChildJvm implements AutoCloseable {
    /*
     * The watchdog's input closes when this JVM dies, by SIGKILL too. It is a process of its own because a paused
     * child could not watch for that itself.
     */
    private static final String WATCHDOG = "trap '' HUP INT TERM; read line; kill -s KILL \"$0\"";
    /** Tests do without the optimising compiler, whose work on few cores costs more than it saves them. */
    private static final List<String> INHERITED = ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
            .filter(option -> option.startsWith("-XX:TieredStopAtLevel"))
            .toList();

    private static final int TAIL_CHARS = 6000;
    private static final Set<ChildJvm> RUNNING = ConcurrentHashMap.newKeySet();

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(ChildJvm::killAll, "kill-children"));
    }

    private final Process process;
    private final Path log;
    private volatile Duration lastCpuTime = Duration.ZERO;

    private ChildJvm(Process process, Path log) {
        this.process = process;
        this.log = log;
    }

    public static Builder java(String classpath, String mainClass, Path log) {
        return java(Path.of(System.getProperty("java.home")), classpath, mainClass, log);
    }

    public static Builder java(Path jdk, String classpath, String mainClass, Path log) {
        String java = jdk.resolve("bin/java").toString();
        return new Builder(List.of(java, "-cp", classpath, mainClass), log)
                .jvmOptions(INHERITED.toArray(String[]::new));
    }

    /** Any program. A script must {@code exec} its JVM, since signals go to the one process started here. */
    public static Builder command(List<String> command, Path log) {
        return new Builder(command, log);
    }

    static void killAll() {
        RUNNING.forEach(ChildJvm::kill);
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGTERM and returns at once. */
    public void terminate() {
        sampleCpuTime();
        process.destroy();
    }

    /** Sends SIGKILL and waits until the process is gone. */
    public void kill() {
        sampleCpuTime();
        process.destroyForcibly().onExit().join();
    }

    public void pause() {
        signal("STOP");
    }

    public void resume() {
        signal("CONT");
    }

    /** Returns the exit code, or throws with the log's tail if the process is still running after the timeout. */
    public int awaitExit(Duration timeout) {
        if (!Unchecked.get(() -> process.waitFor(timeout.toMillis(), TimeUnit.MILLISECONDS))) {
            throw failure("Process " + pid() + " is still running after " + timeout);
        }
        return process.exitValue();
    }

    /** Sends a line to its standard input. */
    public void type(String line) {
        Unchecked.run(() -> {
            process.getOutputStream().write((line + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
        });
    }

    /** Standard output and error so far. */
    public String output() {
        return new String(Unchecked.get(() -> Files.readAllBytes(log)), UTF_8);
    }

    /** Once the process is gone, the last figure seen. */
    public Duration cpuTime() {
        sampleCpuTime();
        return lastCpuTime;
    }

    @Override
    public void close() {
        kill();
    }

    IllegalStateException failure(String problem) {
        String output = output();
        String tail = output.substring(Math.max(0, output.length() - TAIL_CHARS));
        return new IllegalStateException(problem + ". The end of " + log + ":\n" + tail);
    }

    private void sampleCpuTime() {
        process.info().totalCpuDuration().ifPresent(time -> lastCpuTime = time);
    }

    private void signal(String name) {
        if (!isAlive()) {
            throw failure("Cannot send SIG" + name + ": process " + pid() + " has exited");
        }
        ProcessBuilder kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid());
        if (Unchecked.get(() -> kill.start().waitFor()) != 0) {
            throw failure("Could not send SIG" + name + " to process " + pid());
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The clean-up cannot fail.
    private void tether() {
        RUNNING.add(this);
        Process watchdog = Unchecked.get(new ProcessBuilder("sh", "-c", WATCHDOG, Long.toString(pid()))::start);
        // The watchdog must not outlive the child, whose id may be given to another process.
        process.onExit().thenRun(() -> {
            watchdog.destroyForcibly();
            RUNNING.remove(this);
        });
    }

    /** Can start any number of processes. Each appends to the log. */
    public static final class Builder {
        private final List<String> command;
        private final List<String> jvmOptions = new ArrayList<>();
        private final Map<String, String> environment = new HashMap<>();
        private final Path log;

        private Builder(List<String> command, Path log) {
            this.command = new ArrayList<>(command);
            this.log = log.toAbsolutePath();
        }

        public Builder args(String... args) {
            command.addAll(List.of(args));
            return this;
        }

        /** These go right after the program's name. */
        public Builder jvmOptions(String... options) {
            jvmOptions.addAll(List.of(options));
            return this;
        }

        public Builder environment(String name, String value) {
            environment.put(name, value);
            return this;
        }

        /** Returns the output of a program that must succeed. */
        public String run() {
            try (ChildJvm child = start()) {
                if (child.awaitExit(Duration.ofMinutes(5)) != 0) {
                    throw child.failure(command.get(0) + " failed");
                }
                return child.output();
            }
        }

        public ChildJvm start() {
            List<String> line = new ArrayList<>(command);
            line.addAll(1, jvmOptions);
            ProcessBuilder builder =
                    new ProcessBuilder(line).redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile()));
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            builder.environment().merge("JANUSGRAPH_CDC_OPTS", " " + String.join(" ", INHERITED), String::concat);
            builder.environment().putAll(environment);
            Unchecked.run(() -> Files.createDirectories(log.resolve("..").normalize()));
            ChildJvm child = new ChildJvm(Unchecked.get(builder::start), log);
            child.tether();
            return child;
        }
    }
}
