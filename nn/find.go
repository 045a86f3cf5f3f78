package nn

// Find returns the parameter that was handed out under the given full name, in any scope, or nil.
func (p *Params) Find(name string) *Param {
	for _, param := range p.list {
		if param.name == name {
			return param
		}
	}
	return nil
}
