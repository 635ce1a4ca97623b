package org.janusgraph.cdc;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds the worker, the command line and capture to docs/architecture.md. */
class ArchitectureTest {
    private static final String ROOT = "org.janusgraph.cdc";

    /** Each package may use only those before it. */
    private static final List<String> WORKER = List.of(
            "runtime",
            "config",
            "storage",
            "graph",
            "schema",
            "change",
            "read",
            "index",
            "engine",
            "source",
            "deadletter",
            "scan",
            "worker",
            "feed",
            "wiring");

    private static final List<String> API = Stream.of("", ".apply", ".audit", ".decode", ".failure", ".feed")
            .map(ROOT::concat)
            .toList();

    private static final JavaClasses CLASSES = importModules("cdc", "cdc-common", "cdc-dist");
    private static final JavaClasses CAPTURE = importModules("cdc-capture");

    private static JavaClasses importModules(String... names) {
        return new ClassFileImporter()
                .importPaths(Stream.of(names)
                        .map(name -> Path.of("../janusgraph-" + name, "target", "classes"))
                        .toList());
    }

    private static String internal(String name) {
        return ROOT + ".internal." + name + "..";
    }

    @Test
    void dependenciesPointOneWay() {
        for (int i = 0; i < WORKER.size(); i++) {
            String[] later = Stream.concat(WORKER.stream().skip(i + 1).map(ArchitectureTest::internal), Stream.of(ROOT))
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(internal(WORKER.get(i)))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(CLASSES);
        }
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        WORKER.stream().map(ArchitectureTest::internal).toArray(String[]::new))
                .should()
                .resideInAPackage("..internal..")
                .check(CLASSES);
    }

    @ParameterizedTest
    @CsvSource({
        "kafka, org.apache.kafka..",
        "cql, com.datastax..",
        "cql, org.janusgraph.diskstorage.cql..",
        "cql, org.janusgraph.cdc.patch.cql..",
        "elasticsearch, org.elasticsearch..",
        "elasticsearch, org.janusgraph.diskstorage.es..",
        "elasticsearch, org.apache.http..",
        "lucene, org.apache.lucene..",
        "solr, org.apache.solr.."
    })
    void vendorIsConfinedToItsAdapters(String adapter, String vendor) {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".." + adapter + "..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(vendor)
                .check(CLASSES);
    }

    @Test
    void captureConfinesKafka() {
        noClasses()
                .that()
                .resideOutsideOfPackage(ROOT + ".capture.kafka..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.kafka..")
                .check(CAPTURE);
    }

    /** The command line's checks of one vendor may use that vendor's adapter too. */
    @ParameterizedTest
    @CsvSource({"kafka", "cql", "keycolumn", "elasticsearch", "lucene", "solr"})
    void onlyTheWiringPicksAnAdapter(String adapter) {
        String packages = ROOT + ".." + adapter + "..";
        noClasses()
                .that()
                .resideOutsideOfPackages(packages, internal("wiring"))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(internal("*." + adapter))
                .check(CLASSES);
    }

    /** Or the simulation could not replay a seed. */
    @Test
    void timeThreadsAndRandomnessComeFromTheEnvironment() {
        Set<String> banned = Set.of(
                "System.nanoTime",
                "System.currentTimeMillis",
                "Instant.now",
                "Thread.sleep",
                "Thread.start",
                "Stopwatch.createStarted()",
                "ThreadLocalRandom.current",
                "Math.random",
                "Uninterruptibles.sleepUninterruptibly",
                "Executors.newFixedThreadPool");
        noClasses()
                .that()
                .resideInAPackage("..internal..")
                .and()
                .resideOutsideOfPackages("..kafka..", "..cql..", "..elasticsearch..")
                .and()
                .haveNameNotMatching(".*SystemEnvironment.*")
                .should()
                .accessTargetWhere(describe("is one of " + banned, access -> {
                    String name = access.getTargetOwner().getSimpleName() + "." + access.getName();
                    return banned.contains(name)
                            || (banned.contains(name + "()")
                                    && access.getTarget().getFullName().endsWith("()"));
                }))
                .check(CLASSES);
    }

    @Test
    void apiShowsNoInternalType() {
        assertThat(CLASSES.stream()
                        .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC)
                                && API.contains(type.getPackageName()))
                        .flatMap(type -> type.getMembers().stream())
                        .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                        .filter(member -> member.getAllInvolvedRawTypes().stream()
                                .anyMatch(resideInAnyPackage("..cdc.internal.."))))
                .isEmpty();
    }
}
