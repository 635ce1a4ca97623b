package org.janusgraph.cdc.testkit.stack;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** The servers that a test class needs, if not the standard ones. */
@Retention(RetentionPolicy.RUNTIME)
public @interface On {
    Layout value();
}
