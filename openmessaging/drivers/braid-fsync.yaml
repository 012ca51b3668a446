# A write is acknowledged when all three replicas have synced it to disk.
name: Braid-fsync
driverClass: io.braid.openmessaging.BraidBenchmarkDriver

servers: 127.0.0.1:7400
replicas: 3
minReplicas: 2
durability: fsync
lingerMillis: 1
chunkBytes: 65536
