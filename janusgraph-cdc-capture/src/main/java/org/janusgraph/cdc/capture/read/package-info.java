/** Has the connector turn a stretch of commit log into records, with the right schema and no error overlooked. */
package org.janusgraph.cdc.capture.read;
