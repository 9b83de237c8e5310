package shell

import (
	"path/filepath"
	"slices"
	"strings"

	"playbook/internal/fsutil"
)

const containerOptions = "-e -u -w -f -p -v -l -m -h -H --env --user --workdir --env-file --context --file --project-name --profile --volume --mount --name " +
	"--network --net --platform --entrypoint --publish --label --memory --cpus --gpus --hostname --add-host --cap-add --cap-drop --device --pull --restart " +
	"--security-opt --shm-size --tmpfs --ulimit --volumes-from --pid --ipc --index"

// container is one that the command line starts. Only its mounts reach this machine's files.
type container struct {
	mounts []mount
	bare   bool // it is given no environment
}

type mount struct{ host, inside string }

// enterContainer returns the frame of what docker run runs. What exec and Compose run stays remote, since its state is unknown.
func enterContainer(cmd *Command, flags Flags, dir string, f frame) frame {
	if len(cmd.Args) == 0 || cmd.Args[0].Text != "run" && !cmd.HasArgs("container", "run") || strings.HasSuffix(cmd.Program, "compose") {
		return f
	}
	host, box := &Command{Dir: dir}, &container{bare: !flags.Has("--env-file")}
	for _, variable := range flags.Values("-e --env") {
		box.bare = box.bare && variable.Known() && strings.Contains(variable.Text, "=")
	}
	for _, volume := range flags.Values("-v --volume --mount") {
		parts := strings.Split(volume.Text, ":")
		if strings.Contains(volume.Text, "=") {
			fields := &Command{Args: Words(strings.Split(volume.Text, ",")...)}
			parts = Texts(slices.Concat(fields.Settings("source"), fields.Settings("src"), fields.Settings("target"), fields.Settings("dst")))
		}
		if len(parts) > 1 && strings.ContainsAny(parts[0], "/.") { // a bare name is a volume
			box.mounts = append(box.mounts, mount{host.Path(Word{Text: parts[0]}), filepath.Clean(parts[1])})
		}
	}
	f.remote, f.container, f.dir = false, box, box.onHost(filepath.Clean(flags.Value("-w --workdir")))
	return f
}

// onHost returns this machine's path for an absolute one inside the container, or "".
func (c *container) onHost(path string) string {
	if c == nil {
		return path
	}
	for _, m := range c.mounts {
		if m.host != "" && fsutil.Contains(m.inside, path) {
			return filepath.Join(m.host, path[len(m.inside):])
		}
	}
	return ""
}

// HasNoSecrets reports whether the command runs in a new container that is given no environment.
func (c *Command) HasNoSecrets() bool { return c.container != nil && c.container.bare }
