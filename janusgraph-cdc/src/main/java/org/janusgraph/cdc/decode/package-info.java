/** Turns a Kafka record into the cell that changed. It knows nothing of the graph. */
package org.janusgraph.cdc.decode;
