package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/sideband"
	"github.com/go-git/go-git/v5/plumbing/storer"
	"github.com/go-git/go-git/v5/plumbing/transport"
	githttp "github.com/go-git/go-git/v5/plumbing/transport/http"
)

// fetchInProcess serves a machine without git. It uses go-git's transports directly, not through
// its registry, which would bring in an SSH client that reads the real home and a file transport that runs git.
func (j fetchJob) fetchInProcess() error {
	progress := j.startMeter()
	defer progress.stop()
	if path, ok := j.spec.localPath(); ok {
		return j.fetchLocal(path)
	}
	if !strings.HasPrefix(j.spec.Location, "http://") && !strings.HasPrefix(j.spec.Location, "https://") {
		return errors.New("SSH needs git, which is not on the PATH; install git or use an https URL")
	}
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	watchdog := time.AfterFunc(j.patience, cancel)
	defer watchdog.Stop()
	received := 0
	err := j.fetchHTTP(ctx, func(n int) {
		if n == 0 { // What is left is local work.
			watchdog.Stop()
			return
		}
		watchdog.Reset(j.patience)
		const showEvery = 64 << 10
		before := received
		received += n
		if received/showEvery != before/showEvery {
			progress.show(fmt.Sprintf("Received %d KB", received>>10))
		}
	})
	switch {
	case err != nil && ctx.Err() != nil:
		return j.stalled()
	case errors.Is(err, transport.ErrAuthenticationRequired) || errors.Is(err, transport.ErrAuthorizationFailed):
		return fmt.Errorf("%w, and git is not on the PATH to supply a password", errNeedsLogin)
	case errors.Is(err, transport.ErrRepositoryNotFound):
		return transport.ErrRepositoryNotFound // without the server's HTML page
	}
	return err
}

func (j fetchJob) fetchHTTP(ctx context.Context, heard func(bytes int)) error {
	endpoint, err := transport.NewEndpoint(j.spec.Location)
	if err != nil {
		return err
	}
	var auth transport.AuthMethod
	if login := j.spec.credential; login != nil {
		auth = &githttp.BasicAuth{Username: login.user, Password: login.password}
	}
	session, err := githttp.NewClient(&http.Client{}).NewUploadPackSession(endpoint, auth)
	if err != nil {
		return err
	}
	defer session.Close()
	offer, err := session.AdvertisedReferencesContext(ctx)
	if errors.Is(err, transport.ErrEmptyRemoteRepository) {
		offer = packp.NewAdvRefs()
	} else if err != nil {
		return err
	}
	offered, err := offer.AllReferences()
	if err != nil {
		return err
	}
	refs := refSet{}
	for name, ref := range offered {
		refs[name] = ref.Hash()
	}
	return j.mirror(refs, offered, func(into cache, wants, haves []plumbing.Hash) error {
		request := packp.NewUploadPackRequestFromCapabilities(offer.Capabilities)
		request.Wants = wants
		request.Haves = haves
		response, err := session.UploadPack(ctx, request)
		if err != nil {
			return err
		}
		defer response.Close()
		pack := io.Reader(watchedReader{response, heard})
		supports := request.Capabilities.Supports
		if supports(capability.Sideband64k) || supports(capability.Sideband) {
			pack = sideband.NewDemuxer(sideband.Sideband64k, pack)
		}
		return packfile.UpdateObjectStorage(into, pack)
	})
}

// A watchedReader reports the size of each read, and zero at the end.
type watchedReader struct {
	io.Reader
	heard func(bytes int)
}

func (r watchedReader) Read(buffer []byte) (int, error) {
	n, err := r.Reader.Read(buffer)
	r.heard(n)
	return n, err
}

// A downloader brings the wanted objects into a cache that has the others.
type downloader func(into cache, wants, haves []plumbing.Hash) error

// mirror downloads what the cache lacks, and only then points its refs at it.
func (j fetchJob) mirror(refs refSet, remote storer.ReferenceStorer, download downloader) error {
	maps.DeleteFunc(refs, func(name plumbing.ReferenceName, _ plumbing.Hash) bool { return !isBranchOrTag(name) })
	if head, err := storer.ResolveReference(remote, plumbing.HEAD); err == nil {
		refs[defaultBranch] = head.Hash()
	}
	repo := openRepo(j.dir)
	defer repo.Close()
	old, err := repo.refs()
	if err != nil {
		return err
	}
	wants := slices.Collect(maps.Values(refs))
	if j.commit != "" {
		wants = append(wants, plumbing.NewHash(j.commit))
	}
	wants = slices.DeleteFunc(wants, func(id plumbing.Hash) bool { return !repo.lacks(id) })
	if len(wants) > 0 {
		haves := slices.DeleteFunc(slices.Collect(maps.Values(old)), repo.lacks)
		if err := download(repo, wants, haves); err != nil {
			return err
		}
	}
	return repo.replaceRefs(old, refs)
}
