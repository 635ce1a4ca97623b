/** The two kinds of failure: one that passes, and input that will never be readable. */
package org.janusgraph.cdc.failure;
