import { useEffect, useState } from 'react';
import type * as Model from '../../model/simulation.ts';
import type { System } from '../../model/system.ts';
import { type Band, type Frame, frameOf } from './layout.ts';

const TICK_MS = 100;

interface Show {
  /** Absent until it has loaded. */
  model?: typeof Model;
  system: System;
  bands: Band[];
  forMs: number;
  pace: number;
  isPlaying: boolean;
}

/** The dots as they stand. At the end of its time a model begins again, so that a backlog does not grow for ever. */
export function useFrame({ model, system, bands, forMs, pace, isPlaying }: Show): Frame | undefined {
  const [simulation, setSimulation] = useState<Model.Simulation>();
  const [frame, setFrame] = useState<Frame>();
  useEffect(() => setSimulation(model?.settled(system, forMs)), [model, system, forMs]);
  useEffect(() => {
    if (!model || !simulation) return;
    setFrame(frameOf(simulation, bands));
    if (!isPlaying) return;
    const timer = setInterval(() => {
      if (simulation.nowMs >= forMs) return setSimulation(model.settled(system, forMs));
      simulation.advance(simulation.nowMs + (pace * TICK_MS) / 1000);
      setFrame(frameOf(simulation, bands));
    }, TICK_MS);
    return () => clearInterval(timer);
  }, [model, simulation, system, bands, forMs, pace, isPlaying]);
  return frame;
}
