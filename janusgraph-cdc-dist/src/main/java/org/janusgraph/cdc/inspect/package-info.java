/** Looks at a running system from outside, for {@code doctor} and {@code status}. */
package org.janusgraph.cdc.inspect;
