package war

import "github.com/gopherwar/gopherwar/proto"

// Step plays 20 ms: shots fly, then they hit.
func (w *World) Step() {
	idle := w.Idle()
	w.now++
	if idle {
		return
	}
	w.logMoves()
	w.log.AddTick(uint32(w.now))
	w.news = false
	if w.flying > 0 {
		w.fly()
		w.judge()
	}
}

func (w *World) fly() {
	w.armed.reset(w.rules.MaxSize)
	for _, g := range w.gophers {
		for slot := range g.shots {
			switch shot := &g.shots[slot]; shot.Life {
			case 0:
			case 1:
				w.miss(g, slot)
			default:
				shot.Life, shot.X, shot.Y = shot.Life-1, shot.X+shot.VX, shot.Y+shot.VY
				if weapon := w.weapon(shot.Kind); int(shot.Life) < weapon.armedBelow && !g.Away {
					w.armed.add(g, shot, w.rules.MaxSize/2-weapon.size/2)
				}
			}
		}
	}
}

func (w *World) judge() {
	if w.armed.empty() {
		return
	}
	for _, target := range w.gophers {
		if target.Life == 0 || target.Visitor || target.Away {
			continue
		}
		for _, inside := range w.armed.inside(int(target.X), int(target.Y)) {
			if ally := inside.owner != target && target.Party != "" && inside.owner.Party == target.Party; target.Life > 0 && !ally {
				w.hit(target, inside.owner, inside.shot)
			}
		}
	}
}

func (w *World) hit(target, owner *Gopher, shot *proto.Fired) {
	w.endShot(owner, int(shot.Slot))
	target.Life -= min(target.Life, uint16(w.weapon(shot.Kind).damage))
	w.markChanged(target)
	w.tallyHit(target, owner)
	if target.Life == 0 {
		target.Deaths++
		target.charge = proto.Uncharged
		if owner != target {
			owner.Kills++
			w.markChanged(owner)
		}
	}
	proto.AddRecord(&w.log, proto.Hit{Target: target.ID, Owner: owner.ID, Slot: shot.Slot, Life: target.Life})
}
