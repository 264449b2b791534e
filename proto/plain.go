package proto

import "fmt"

// DescribeFixed returns the text that a room logs for a move, jump or skill.
func DescribeFixed(p Packet) string {
	if p.Type == TypeSkill {
		s := DecodeSkill(p.Body)
		return fmt.Sprintf("skill id=%d (skill_id,to_id)=(%d,%d)", s.ID, s.SkillID, s.ToID)
	}
	verb, m := "mv", DecodeMove(p.Body)
	if p.Type == TypeJump {
		verb = "jump"
	}
	return fmt.Sprintf("%s id=%d (x,y)=(%d,%d)", verb, m.ID, m.X, m.Y)
}
