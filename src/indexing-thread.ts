import { parentPort, workerData } from 'node:worker_threads';
import { serveLane } from './core/indexing/lane-thread';

if (parentPort) serveLane(parentPort, workerData);
