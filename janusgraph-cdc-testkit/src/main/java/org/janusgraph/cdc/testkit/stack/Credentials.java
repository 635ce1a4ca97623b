package org.janusgraph.cdc.testkit.stack;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;

/** A user, and a self-signed certificate for loopback whose store serves as the trust store too. */
public final class Credentials {
    public static final String USER = "tester";

    private final String password = UUID.randomUUID().toString();
    private final Path store;

    Credentials(Path workDir) {
        store = workDir.resolve("loopback.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        ChildJvm.command(
                        List.of(keytool, "-genkeypair", "-keyalg", "EC", "-dname", "CN=localhost"),
                        workDir.resolve("keytool.log"))
                .args(
                        "-ext",
                        "SAN=ip:" + Ports.HOST + ",dns:localhost",
                        "-keystore",
                        store.toString(),
                        "-storepass",
                        password)
                .run();
    }

    /** Of the user and of the store. */
    public String password() {
        return password;
    }

    public Path store() {
        return store;
    }
}
