package adopt

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"playbook/internal/fault"
)

// Apply adds the picked items of an audit and marks them in it. An item that is present is left alone.
// A template comes from the first of the rules repos that has it. After a failure, nothing has been added.
func (p *Project) Apply(report *Report, ids []string, repos ...fs.FS) error {
	picked, err := report.pick(ids)
	if err != nil {
		return err
	}
	for i, item := range picked {
		if item.ID == checkID {
			err = p.setCheck(item.Command)
		} else {
			err = p.create(item, report.checkCommand(), repos)
		}
		if err != nil {
			for _, created := range picked[:i] { // The check is the last item, so these are all files.
				err = errors.Join(err, os.Remove(p.path(created.File)))
			}
			return err
		}
	}
	for _, item := range picked {
		item.State = Added
	}
	return nil
}

// pick gives the offered items among ids, in the report's order.
func (r *Report) pick(ids []string) ([]*Item, error) {
	var picked []*Item
	var known []string
	for i := range r.Items {
		item := &r.Items[i]
		known = append(known, item.ID)
		if !slices.Contains(ids, item.ID) {
			continue
		}
		switch item.State {
		case Manual:
			return nil, fault.New("%s has to be added by hand", item.ID).Try("%s", item.Next)
		case Offered:
			picked = append(picked, item)
		}
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return nil, fault.New("this project has no item %q", id).
				Try("Its items are %s. Nothing was changed.", strings.Join(known, ", "))
		}
	}
	return picked, nil
}

func (r *Report) checkCommand() string {
	check := r.Items[slices.IndexFunc(r.Items, func(item Item) bool { return item.ID == checkID })]
	return cmp.Or(check.Command, "# No check yet: put the command that runs lint, types and tests here.")
}

func (p *Project) create(item *Item, check string, repos []fs.FS) error {
	text, err := template(item.Template, repos)
	if err != nil {
		return err
	}
	if item.ID == rulesID {
		text = strings.ReplaceAll(text, "{{check}}", check)
	}
	if err := writeNew(p.path(item.File), text); err != nil {
		return fault.From(withoutPath(err)).In(p.path(item.File)).
			Try("Check that the folder can be written to, and run `playbook adopt` again. Nothing was changed.")
	}
	return nil
}

func template(name string, repos []fs.FS) (string, error) {
	name = "templates/" + name
	for _, rules := range repos {
		text, err := fs.ReadFile(rules, name)
		if err == nil {
			return string(text), nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			return "", fault.From(withoutPath(err)).In(name).
				Try("Fix or remove that template in your rules repo. Nothing was changed.")
		}
	}
	return "", fault.New("no rules repo has this template").In(name)
}

// writeNew fails if the name is taken, by a link too.
func writeNew(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err := cmp.Or(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// withoutPath keeps a fault from naming its file twice.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
