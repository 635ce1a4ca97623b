/** Time, threads and randomness behind one interface, and the waiting out of outages. */
package org.janusgraph.cdc.internal.runtime;
