package org.janusgraph.cdc;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String ROOT = "org.janusgraph.cdc";

    /** Each package may use only those before it. The API in the root package comes last. */
    private static final List<String> PIPELINE = List.of(
            "failure",
            "config",
            "graph",
            "schema",
            "decode",
            "consume",
            "change",
            "read",
            "write",
            "apply",
            "audit",
            "deadletter",
            "worker",
            "feed");

    @Test
    void dependenciesPointOneWay() {
        JavaClasses classes = new ClassFileImporter().importPath("target/classes");
        for (int i = 0; i < PIPELINE.size(); i++) {
            String[] later = Stream.concat(
                            PIPELINE.stream().skip(i + 1).map(name -> ROOT + "." + name + ".."), Stream.of(ROOT))
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(ROOT + "." + PIPELINE.get(i) + "..")
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(later)
                    .check(classes);
        }
    }
}
