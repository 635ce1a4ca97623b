/** The settings, and the Cassandra node beside which capture runs. */
package org.janusgraph.cdc.capture.node;
