import { launch } from './launch.mjs';

export default async function setup(project) {
  const { place, stop } = await launch();
  project.provide('vscode', place);
  return stop;
}
