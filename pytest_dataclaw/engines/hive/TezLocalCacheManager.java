package org.apache.tez.dag.app.launcher;

import java.util.Map;
import org.apache.hadoop.conf.Configuration;

/**
 * Replaces Tez's class of this name, which copies Hive's largest jar for each container that it starts.
 * In local mode a container is a thread of the server, which has the jar already.
 */
public class TezLocalCacheManager {
    public TezLocalCacheManager(Map<String, ?> resources, Configuration settings) {}

    public void localize() {}

    public void cleanup() {}
}
