/** The running worker: threads that carry deliveries from Kafka to the engine, and the chores beside them. */
package org.janusgraph.cdc.worker;
