/** The source port: events in partitions, and how far the work on each has come. */
package org.janusgraph.cdc.internal.source;
