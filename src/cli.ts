#!/usr/bin/env node
import { fileURLToPath } from 'node:url';
import { runCli } from './hosts/cli/program';

process.exitCode = await runCli(process.argv.slice(2), fileURLToPath(new URL('.', import.meta.url)));
