/** What could not be indexed, and where that is kept. */
package org.janusgraph.cdc.internal.deadletter;
